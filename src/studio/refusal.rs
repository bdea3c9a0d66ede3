//! Why the page's request was not carried out.

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The page had not yet seen a change from elsewhere, which its own would overwrite.
    #[error("The scene was changed elsewhere just now, so this edit was not made.")]
    Outdated,
    #[error("`{0}` is outside the scene's folder. Move it in, or name it in the scene's file.")]
    Outside(String),
    #[error("`{0}` is not among the sprites of the scene.")]
    Unused(String),
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Beans(#[from] beans::Error),
}

impl Refusal {
    pub fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }
}
